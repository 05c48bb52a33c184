package dev.logsieve.examples.intersect;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * The crawled URLs that are on a list, with the RDD API: a broadcast join by hand. The list must
 * fit in the memory of the driver and of each executor, and only the hits are shuffled.
 */
public final class IntersectRdd implements Function<Dataset<Row>, Dataset<Row>> {
  @Override
  public Dataset<Row> apply(Dataset<Row> logs) {
    SparkSession spark = logs.sparkSession();
    Dataset<Row> list =
        spark
            .read()
            .schema("name STRING, url STRING")
            .option("sep", "\t")
            .csv(spark.conf().get("logsieve.list"));
    Set<String> urls = new HashSet<>(list.select("url").as(Encoders.STRING()).collectAsList());
    urls.remove(null);
    // A broadcast goes to each executor once; a variable in the lambda would go with every task.
    Broadcast<Set<String>> listed =
        JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(urls);

    JavaRDD<Row> shared =
        logs.javaRDD()
            .map(page -> page.<String>getAs("url"))
            .filter(url -> listed.value().contains(url))
            .distinct()
            .map(url -> RowFactory.create(url));
    return spark.createDataFrame(shared, StructType.fromDDL("url STRING"));
  }
}
