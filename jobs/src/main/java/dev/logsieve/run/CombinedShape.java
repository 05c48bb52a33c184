package dev.logsieve.run;

import dev.logsieve.pipeline.expression.FieldPath;
import dev.logsieve.pipeline.input.Lines;
import dev.logsieve.pipeline.json.LineScanner;
import dev.logsieve.pipeline.json.Rejection;
import dev.logsieve.pipeline.ledger.SplitAccount;
import dev.logsieve.pipeline.record.RowShape;
import dev.logsieve.pipeline.record.TermShape;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Several jobs' rows, side by side in one. Each job's columns follow one that says whether it has a
 * row there. A line that any job rejects is rejected for all.
 */
record CombinedShape(List<RowShape> shapes) implements RowShape {
  @Override
  public StructType schema() {
    List<DataType> types = new ArrayList<>();
    for (RowShape shape : shapes) {
      types.add(DataTypes.BooleanType);
      Stream.of(shape.schema().fields()).forEach(field -> types.add(field.dataType()));
    }
    return TermShape.numbered(types);
  }

  /** The column that says whether a job has a row. */
  int flagOf(int job) {
    return shapes.subList(0, job).stream().mapToInt(shape -> 1 + shape.schema().size()).sum();
  }

  @Override
  public List<FieldPath> fields() {
    return shapes.stream().flatMap(shape -> shape.fields().stream()).distinct().toList();
  }

  @Override
  public Reader bind(LineScanner scanner, int split) {
    List<Reader> readers = shapes.stream().map(shape -> shape.bind(scanner, split)).toList();
    List<StructField[]> columns = shapes.stream().map(shape -> shape.schema().fields()).toList();
    Object[] values = new Object[schema().size()];
    InternalRow combined = new GenericInternalRow(values);
    return new Reader() {
      @Override
      public void read(Lines line) throws Rejection {
        for (Reader reader : readers) {
          reader.read(line);
        }
      }

      @Override
      public @Nullable InternalRow accept() {
        return combine(Reader::accept);
      }

      @Override
      public @Nullable InternalRow drain() {
        return combine(Reader::drain);
      }

      private @Nullable InternalRow combine(Function<Reader, @Nullable InternalRow> step) {
        boolean any = false;
        int next = 0;
        for (int job = 0; job < readers.size(); job++) {
          InternalRow row = step.apply(readers.get(job));
          StructField[] fields = columns.get(job);
          any |= row != null;
          values[next++] = row != null;
          for (int index = 0; index < fields.length; index++) {
            values[next++] = row == null ? null : row.get(index, fields[index].dataType());
          }
        }
        return any ? combined : null;
      }

      @Override
      public void finish(SplitAccount account) {
        readers.forEach(reader -> reader.finish(account));
      }
    };
  }
}
