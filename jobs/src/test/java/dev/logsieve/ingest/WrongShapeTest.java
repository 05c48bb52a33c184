package dev.logsieve.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A wrong rule is refused before any data is read. */
class WrongShapeTest extends Sandbox {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          --column=x=stauts + 1                          | `stauts` cannot be resolved
          --column=x=rand()                              | ingest.columns.x is not deterministic
          --column=x=monotonically_increasing_id()       | is not deterministic
          --column=x=input_file_name()                   | is not deterministic
          --exclude=x=count(*) > 1                       | ingest.exclude.x has an aggregate
          --column=x=row_number() OVER (ORDER BY status) | or a window function
          --require=x=status IN (SELECT 1)               | has a subquery
          --column=x=explode(array(1, 2))                | several rows
          --column=x=status) FROM record --              | is not one SQL expression
          --column=x=*                                   | ingest.columns.x
          --column=x=unhex(path)                         | needs a CAST
          --column=x=NULL                                | needs a CAST
          --column=x=int('x')                            | CAST_INVALID_INPUT
          --column=x=regexp_extract(path, '(', 1)        | ingest.columns.x is wrong
          --exclude=x=path RLIKE '('                     | ingest.exclude.x is wrong
          --column=x=to_timestamp(path, 'YYYY-jj')       | ingest.columns.x is wrong
          --column=x=:absent                             | UNBOUND_SQL_PARAMETER
          --column=x=status + array(:salt)               | name is shown in place of its value
          --column=x=int(:salt)                          | CAST_INVALID_INPUT
          --column=x=named_struct(:salt, status)         | after a parameter's value
          --exclude=path='/healthz'                      | is no condition
          --exclude=debug=true                           | is no condition
          --exclude=status>=500                          | give NAME=SQL
          --column=geo.city=path                         | to replace a nested field
          --column=_rescued=path                         | logsieve's own column
          --column=ALL=path                              | two columns are named
          --drop=a b                                     | ingest.drop
          --schema-hints=status DOUBLE                   | is for --schema auto
          """)
  void isRefused(String flag, String said) throws IOException {
    write("in", "This would be rejected.\n");
    Ran ran =
        typed(
            "ingest",
            "status INT, path STRING, debug BOOLEAN",
            flag,
            "--column=all=status",
            "--set=ingest.params.salt=Zq7");
    ran.failed(2, said);
    assertThat(ran.err()).doesNotContain("Zq7");
    assertThat(folder.resolve("out")).doesNotExist();
  }
}
