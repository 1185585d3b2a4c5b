package example;

import jakarta.persistence.Persistence;

public class Main {
    public static void main(String[] arguments) {
        try (var factory = Persistence.createEntityManagerFactory("notes")) {
            Note note = new Note();
            factory.runInTransaction(manager -> manager.persist(note));
            System.out.println("id " + note.id);
        }
    }
}
