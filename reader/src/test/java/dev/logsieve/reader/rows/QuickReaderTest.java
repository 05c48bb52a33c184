package dev.logsieve.reader.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.scan.Cell;
import java.util.Arrays;
import java.util.Random;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuickReaderTest {
  private static final String TYPOS = "0123456789.-+eE:Z \"";

  @ParameterizedTest
  @CsvSource({
    "INT, 1234567",
    "INT, 214748364",
    "BIGINT, 10",
    "BIGINT, null",
    "DOUBLE, 0.125",
    "DOUBLE, 123456.7",
    "DOUBLE, NaN",
    "TIMESTAMP, '\"2026-12-31T10:00:59Z\"'",
    "TIMESTAMP, '\"2026-12-31T10:00:07.25Z\"'",
    "TIMESTAMP, '\"2026-12-31T10:00:07.123456789Z\"'"
  })
  void aValueWithTyposIsReadAsTheGeneralReaderReadsIt(String typeName, String value) {
    DataType type = DataType.fromDDL(typeName);
    LineScanner scanner = new LineScanner();
    Field field = scanner.root().child("v");
    ValueReader general =
        new ScalarReader(field, type, scanner, ValueFormat.declared(TimeFormat.UTC));
    ValueReader quick = ValueReader.of(field, type, scanner, ValueFormat.declared(TimeFormat.UTC));
    assertThat(quick).isInstanceOf(QuickReader.class);

    Random random = new Random(1);
    int compared = 0;
    for (int round = 0; round < 5000; round++) {
      String line = round % 50 == 0 ? "{}\n" : "{\"v\":" + withTypos(value, random) + "}\n";
      byte[] bytes = Arrays.copyOf(line.getBytes(UTF_8), line.length() + Bytes.PADDING);
      if (scanner.tryValue(bytes, 0) == line.length() - 1) {
        scanner.confirm();
        assertThat(outcome(quick, bytes)).as(line).isEqualTo(outcome(general, bytes));
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(1000);
  }

  private static String withTypos(String value, Random random) {
    StringBuilder text = new StringBuilder(value);
    for (int typos = random.nextInt(3); typos > 0; typos--) {
      int place = random.nextInt(text.length());
      int typo = random.nextInt(TYPOS.length());
      text.replace(place, place + random.nextInt(2), TYPOS.substring(typo, typo + 1));
    }
    return text.toString();
  }

  private static String outcome(ValueReader reader, byte[] bytes) {
    Cell cell = new Cell(reader.type);
    try {
      reader.read(bytes, cell);
      return String.valueOf(cell.get());
    } catch (Rejection rejection) {
      return rejection.detail();
    }
  }
}
