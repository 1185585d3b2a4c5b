package example

import dev.idgen.hibernate.SnowflakeId
import org.springframework.data.annotation.Id
import org.springframework.data.relational.core.mapping.Table

@Table("jdbc_note")
data class Memo(@Id @SnowflakeId val id: Long = 0, val text: String)
