package dev.idgen.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JavaExampleTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "import dev.idgen.IdLayout;\npublic class Orders { IdLayout layout; }\n",
                "import dev.idgen.IdLayout;\nvoid main() { IO.println(List.of(IdLayout.DEFAULT)); }\n",
                "import dev.idgen.IdGenerator;\nlong createId(IdGenerator ids) { return ids.nextId(); }\n",
                "import dev.idgen.IdLayout;\nIdLayout.DEFAULT.decode(1);\n"
            })
    void acceptsFilesMembersAndStatementsThatShowTheirImports(String code) throws IOException {
        assertThat(new JavaExample(code).findCompileErrors()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "class Orders { IdLayout layout; }\n",
                "List<Long> ids;\n",
                "long id = ids.nextId();\n",
                "import dev.idgen.IdLayout;\nIdLayout.DEFAULT.noSuchMethod();\n"
            })
    void rejectsMissingImportsAndUndeclaredNames(String code) throws IOException {
        assertThat(new JavaExample(code).findCompileErrors()).anyMatch(errors -> errors.contains("cannot find symbol"));
    }
}
