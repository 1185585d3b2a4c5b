CREATE TABLE customers (
    id   INT AUTO_INCREMENT PRIMARY KEY,
    name VARCHAR(100) NOT NULL,
    CONSTRAINT customers_name UNIQUE (name)
);

CREATE TABLE orders (
    id          INT AUTO_INCREMENT PRIMARY KEY,
    customer_id INT NOT NULL,
    CONSTRAINT orders_customer FOREIGN KEY (customer_id) REFERENCES customers (id)
);

CREATE TABLE order_lines (
    id       INT AUTO_INCREMENT PRIMARY KEY,
    order_id INT NOT NULL,
    item     VARCHAR(100) NOT NULL,
    quantity INT NOT NULL,
    CONSTRAINT order_lines_order FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE
);

INSERT INTO customers (name) VALUES ('Corner Cafe'), ('Harbour Books');
INSERT INTO orders (customer_id) VALUES (1), (2), (1);
INSERT INTO order_lines (order_id, item, quantity) VALUES (1, 'coffee', 12), (1, 'milk', 6), (2, 'biscuits', 2), (3, 'cocoa', 1);
