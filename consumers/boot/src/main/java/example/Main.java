package example;

import jakarta.persistence.EntityManager;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.transaction.support.TransactionTemplate;

@SpringBootApplication
public class Main {
    public static void main(String[] arguments) {
        try (var context = SpringApplication.run(Main.class, arguments)) {
            Note note = new Note();
            context.getBean(TransactionTemplate.class)
                    .executeWithoutResult(transaction ->
                            context.getBean(EntityManager.class).persist(note));
            System.out.println("id " + note.id);
        }
    }
}
