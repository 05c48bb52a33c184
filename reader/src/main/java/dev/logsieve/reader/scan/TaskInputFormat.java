package dev.logsieve.reader.scan;

import dev.logsieve.reader.files.ScanTask;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Makes an RDD whose partitions each hold one {@link ScanTask}, and prefer the hosts of its data.
 * From Java, a Hadoop input format is the one way to name those hosts on both Scala versions.
 */
public final class TaskInputFormat extends InputFormat<NullWritable, ScanTask> {
  private static final String ID = "logsieve.tasks";
  private static final Handover<List<ScanTask>> TASKS = new Handover<>();

  static JavaRDD<ScanTask> distribute(JavaSparkContext context, List<ScanTask> tasks) {
    return TASKS.lend(
        tasks,
        id -> {
          Configuration configuration = new Configuration(false);
          configuration.set(ID, id);
          JavaRDD<ScanTask> rdd =
              context
                  .newAPIHadoopRDD(
                      configuration, TaskInputFormat.class, NullWritable.class, ScanTask.class)
                  .values();
          // Spark asks for the splits once, the first time that it needs the partitions.
          rdd.getNumPartitions();
          return rdd;
        });
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) {
    return TASKS.get(job.getConfiguration().get(ID)).stream().<InputSplit>map(Holder::new).toList();
  }

  @Override
  public RecordReader<NullWritable, ScanTask> createRecordReader(
      InputSplit split, TaskAttemptContext attempt) {
    return new OneRecord(((Holder) split).task);
  }

  /** A task in the form that Hadoop can send. */
  public static final class Holder extends InputSplit implements Writable {
    private ScanTask task;

    public Holder() {
      this(new ScanTask(List.of(), List.of()));
    }

    Holder(ScanTask task) {
      this.task = task;
    }

    /** Never 0, as Spark would drop the split, and an empty .gz must be found out. */
    @Override
    public long getLength() {
      return Math.max(1, task.bytes());
    }

    @Override
    public String[] getLocations() {
      return task.preferredLocations();
    }

    @Override
    public void write(DataOutput output) throws IOException {
      WritableUtils.writeCompressedByteArray(output, SerializationUtils.serialize(task));
    }

    @Override
    public void readFields(DataInput input) throws IOException {
      // Resolves classes from logsieve's own loader, which the library's reader would not.
      byte[] bytes = WritableUtils.readCompressedByteArray(input);
      try (ObjectInputStream objects = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
        task = (ScanTask) objects.readObject();
      } catch (ClassNotFoundException missing) {
        throw new IOException(missing);
      }
    }
  }

  private static final class OneRecord extends RecordReader<NullWritable, ScanTask> {
    private final ScanTask task;
    private int asked;

    OneRecord(ScanTask task) {
      this.task = task;
    }

    @Override
    public void initialize(InputSplit split, TaskAttemptContext attempt) {}

    @Override
    public boolean nextKeyValue() {
      return asked++ == 0;
    }

    @Override
    public NullWritable getCurrentKey() {
      return NullWritable.get();
    }

    @Override
    public ScanTask getCurrentValue() {
      return task;
    }

    @Override
    public float getProgress() {
      return Math.min(asked, 1);
    }

    @Override
    public void close() {}
  }
}
