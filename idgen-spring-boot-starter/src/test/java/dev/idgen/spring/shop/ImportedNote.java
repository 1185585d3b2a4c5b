package dev.idgen.spring.shop;

import dev.idgen.hibernate.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Version;

@Entity
public class ImportedNote {
    @Id
    @SnowflakeId(allowAssigned = true)
    public Long id;

    @Version
    public Long version;
}
