package dev.logsieve.reader.source;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.schema.SchemaProposal;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Reads JSON logs by a declared schema, with no inference pass and no silent nulls.
 *
 * <pre>{@code
 * Dataset<Row> logs =
 *     spark.read().format("logsieve").schema("time TIMESTAMP, url STRING").load("hdfs:///logs");
 * }</pre>
 *
 * <p>The options are {@code rejects} ({@code fail} or {@code keep}), {@code inferSchema}, {@code
 * records}, {@code textField}, {@code folderColumns}, {@code timeZone}, {@code timestampFormat},
 * {@code maxLine} and {@code splitSize}. Any problem with them, or with the data, is a {@link
 * ReadException}.
 */
public final class LogsieveSource implements TableProvider, DataSourceRegister {
  /** The name to give {@code format} or {@code USING}. */
  public static final String FORMAT = "logsieve";

  /** The column that {@code rejects=keep} adds. It is null for a good line. */
  public static final String REJECT_COLUMN = "_reject";

  /** Spark calls this, having found the class by its short name. */
  public LogsieveSource() {}

  @Override
  public String shortName() {
    return FORMAT;
  }

  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap given) {
    return ReadException.explaining(
        () -> {
          ReadOptions options = ReadOptions.of(given);
          Storage storage = new Storage(options.hadoop(SparkSession.active()));
          FileListing files = options.list(storage, folder -> true);
          SchemaProposal proposal =
              SchemaProposal.of(storage, files.files(), options.times(), options.records())
                  .notEmpty(files.roots());
          if (!options.inferSchema()) {
            throw UserException.usage(
                "logsieve needs a schema. A sample of the input suggests: "
                    + proposal.ddl()
                    + proposal.describeNotes(),
                "Give that to .schema(...), or set the option inferSchema to true to take it as it"
                    + " is.");
          }
          return Schemas.without(proposal.schema(), options.folders()::has);
        });
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> given) {
    return ReadException.explaining(
        () ->
            LogsTable.open(
                SparkSession.active(),
                schema,
                ReadOptions.of(new CaseInsensitiveStringMap(given))));
  }
}
