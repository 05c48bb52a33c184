package dev.logsieve.pipeline.output.table;

import dev.logsieve.pipeline.engine.Engine;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.collections4.IterableUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.spark.api.java.JavaRDD;

/**
 * Reads and writes single data files with Iceberg's own generic reader and writer, which need no
 * Spark query.
 */
final class FileRewrite {
  private FileRewrite() {}

  static JavaRDD<FileScanTask> inTasks(Engine engine, List<FileScanTask> files) {
    return engine
        .context()
        .parallelize(files, Math.max(1, Math.min(files.size(), 4 * engine.cores())));
  }

  static List<FileScanTask> plan(TableScan scan) throws IOException {
    try (CloseableIterable<FileScanTask> planned = scan.planFiles()) {
      return IterableUtils.toList(planned);
    }
  }

  /** The rows of a data file that no delete file removes. */
  static CloseableIterable<Record> read(Table table, FileScanTask task, Schema columns) {
    GenericDeleteFilter deletes =
        new GenericDeleteFilter(table.io(), task, table.schema(), columns);
    ReadBuilder<Record, Object> reader =
        FormatModelRegistry.readBuilder(
            task.file().format(), Record.class, table.io().newInputFile(task.file()));
    Optional.ofNullable(table.properties().get(TableProperties.DEFAULT_NAME_MAPPING))
        .map(NameMappingParser::fromJson)
        .ifPresent(reader::withNameMapping);
    return deletes.filter(
        reader
            .project(deletes.requiredSchema())
            .idToConstant(
                PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant))
            .build());
  }

  /** Writes rows into a new file of the task's partition. */
  static DataFile write(
      Table table,
      Schema schema,
      MetricsConfig metrics,
      FileScanTask task,
      CloseableIterable<Record> rows,
      String folder)
      throws IOException {
    OutputFile file =
        table.io().newOutputFile(folder + "/rewritten-" + UUID.randomUUID() + ".parquet");
    DataWriter<Record> writer =
        FormatModelRegistry.<Record, Object>dataWriteBuilder(
                FileFormat.PARQUET, Record.class, EncryptedFiles.plainAsEncryptedOutput(file))
            .schema(schema)
            .spec(task.spec())
            .partition(task.file().partition())
            .setAll(table.properties())
            .metricsConfig(metrics)
            .build();
    try (writer;
        rows) {
      rows.forEach(writer::write);
    }
    return writer.toDataFile();
  }
}
