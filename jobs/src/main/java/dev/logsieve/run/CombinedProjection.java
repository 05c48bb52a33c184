package dev.logsieve.run;

import dev.logsieve.pipeline.expression.TermProjection;
import dev.logsieve.reader.files.Lines;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.SplitAccount;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Several jobs' rows, side by side in one. Each job's columns follow one that says whether it has a
 * row there. A line that any job rejects is rejected for all.
 */
record CombinedProjection(List<Projection> projections) implements Projection {
  @Override
  public StructType schema() {
    List<DataType> types = new ArrayList<>();
    for (Projection projection : projections) {
      types.add(DataTypes.BooleanType);
      Stream.of(projection.schema().fields()).forEach(field -> types.add(field.dataType()));
    }
    return TermProjection.numbered(types);
  }

  /** The column that says whether a job has a row. */
  int flagOf(int job) {
    return projections.subList(0, job).stream()
        .mapToInt(projection -> 1 + projection.schema().size())
        .sum();
  }

  @Override
  public List<FieldPath> fields() {
    return projections.stream()
        .flatMap(projection -> projection.fields().stream())
        .distinct()
        .toList();
  }

  @Override
  public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    List<Queue<InternalRow>> emitted =
        projections.stream().<Queue<InternalRow>>map(projection -> new ArrayDeque<>()).toList();
    List<Reader> readers =
        IntStream.range(0, projections.size())
            .mapToObj(job -> projections.get(job).bind(scanner, split, emitted.get(job)::add))
            .toList();
    List<StructField[]> columns =
        projections.stream().map(projection -> projection.schema().fields()).toList();
    int width = schema().size();
    return new Reader() {
      @Override
      public void read(Lines line) throws Rejection {
        for (Reader reader : readers) {
          reader.read(line);
        }
      }

      @Override
      public void accept() {
        readers.forEach(Reader::accept);
        combine();
      }

      @Override
      public void finish(SplitAccount account) {
        readers.forEach(reader -> reader.finish(account));
        combine();
      }

      private void combine() {
        for (int job = 0; job < emitted.size(); job++) {
          while (!emitted.get(job).isEmpty()) {
            rows.accept(nextOfEach());
          }
        }
      }

      private InternalRow nextOfEach() {
        Object[] values = new Object[width];
        int next = 0;
        for (int job = 0; job < emitted.size(); job++) {
          InternalRow row = emitted.get(job).poll();
          StructField[] fields = columns.get(job);
          values[next++] = row != null;
          for (int index = 0; index < fields.length; index++) {
            values[next++] = row == null ? null : row.get(index, fields[index].dataType());
          }
        }
        return new GenericInternalRow(values);
      }
    };
  }
}
