package dev.logsieve.benchmarks.studies;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;

import java.math.BigDecimal;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.ReduceFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import scala.Tuple2;

/** Three queries in the manner of TPC-DS, each in every API. All give revenue by some key. */
enum TpcDsQuery {
  /** Small purchases, by their quantity. */
  FILTER(
      "SELECT quantity, sum(price) FROM sales WHERE quantity <= 5 AND price IS NOT NULL GROUP BY"
          + " quantity") {
    @Override
    Dataset<Row> columns(Dataset<?> sales, Dataset<Row> items, Dataset<Row> dates) {
      return sales
          .where(col("quantity").leq(5).and(col("price").isNotNull()))
          .groupBy("quantity")
          .agg(sum("price"));
    }

    @Override
    Dataset<Tuple2<Long, BigDecimal>> lambdas(
        Dataset<Sale> sales, Dataset<Row> items, Dataset<Row> dates) {
      return revenue(
          sales.filter((FilterFunction<Sale>) TpcDsQuery::isSmall), TpcDsQuery::byQuantity);
    }

    @Override
    JavaPairRDD<Long, BigDecimal> rdd(JavaRDD<Sale> sales, Dataset<Row> items, Dataset<Row> dates) {
      return sales
          .filter(TpcDsQuery::isSmall)
          .mapToPair(TpcDsQuery::byQuantity)
          .reduceByKey(BigDecimal::add);
    }
  },

  /** All purchases, by item. */
  AGGREGATION("SELECT item, sum(price) FROM sales WHERE price IS NOT NULL GROUP BY item") {
    @Override
    Dataset<Row> columns(Dataset<?> sales, Dataset<Row> items, Dataset<Row> dates) {
      return sales.where(col("price").isNotNull()).groupBy("item").agg(sum("price"));
    }

    @Override
    Dataset<Tuple2<Long, BigDecimal>> lambdas(
        Dataset<Sale> sales, Dataset<Row> items, Dataset<Row> dates) {
      return revenue(sales.filter((FilterFunction<Sale>) TpcDsQuery::isPriced), TpcDsQuery::byItem);
    }

    @Override
    JavaPairRDD<Long, BigDecimal> rdd(JavaRDD<Sale> sales, Dataset<Row> items, Dataset<Row> dates) {
      return sales
          .filter(TpcDsQuery::isPriced)
          .mapToPair(TpcDsQuery::byItem)
          .reduceByKey(BigDecimal::add);
    }
  },

  /** November's purchases, by brand. */
  JOIN(
      """
      SELECT i_brand_id, sum(price)
      FROM sales JOIN dates ON date = d_date_sk JOIN items ON item = i_item_sk
      WHERE price IS NOT NULL AND d_moy = 11 AND i_brand_id IS NOT NULL
      GROUP BY i_brand_id
      """) {
    @Override
    Dataset<Row> columns(Dataset<?> sales, Dataset<Row> items, Dataset<Row> dates) {
      return sales
          .join(dates, col("date").equalTo(col("d_date_sk")))
          .join(items, col("item").equalTo(col("i_item_sk")))
          .where(
              col("price")
                  .isNotNull()
                  .and(col("d_moy").equalTo(11))
                  .and(col("i_brand_id").isNotNull()))
          .groupBy("i_brand_id")
          .agg(sum("price"));
    }

    @Override
    Dataset<Tuple2<Long, BigDecimal>> lambdas(
        Dataset<Sale> sales, Dataset<Row> items, Dataset<Row> dates) {
      // A typed join takes no lambda: its condition is a column.
      Dataset<Row> days = november(dates);
      Dataset<Row> brands = brands(items);
      Dataset<Sale> sold =
          sales
              .filter((FilterFunction<Sale>) TpcDsQuery::isPriced)
              .joinWith(days, col("date").equalTo(col("d_date_sk")))
              .map((MapFunction<Tuple2<Sale, Row>, Sale>) Tuple2::_1, sales.encoder());
      return revenue(
          sold.joinWith(brands, col("item").equalTo(col("i_item_sk"))),
          pair -> new Tuple2<>(pair._2().getLong(1), pair._1().getPrice()));
    }

    @Override
    JavaPairRDD<Long, BigDecimal> rdd(JavaRDD<Sale> sales, Dataset<Row> items, Dataset<Row> dates) {
      return sales
          .filter(sale -> isPriced(sale) && sale.getDate() != null)
          .mapToPair(sale -> new Tuple2<>(sale.getDate(), byItem(sale)))
          .join(november(dates).javaRDD().mapToPair(day -> new Tuple2<>(day.getLong(0), true)))
          .mapToPair(joined -> joined._2()._1())
          .join(
              brands(items)
                  .javaRDD()
                  .mapToPair(item -> new Tuple2<>(item.getLong(0), item.getLong(1))))
          .mapToPair(joined -> joined._2().swap())
          .reduceByKey(BigDecimal::add);
    }
  };

  final String sql;

  TpcDsQuery(String sql) {
    this.sql = sql;
  }

  abstract Dataset<Row> columns(Dataset<?> sales, Dataset<Row> items, Dataset<Row> dates);

  abstract Dataset<Tuple2<Long, BigDecimal>> lambdas(
      Dataset<Sale> sales, Dataset<Row> items, Dataset<Row> dates);

  abstract JavaPairRDD<Long, BigDecimal> rdd(
      JavaRDD<Sale> sales, Dataset<Row> items, Dataset<Row> dates);

  private static boolean isPriced(Sale sale) {
    return sale.getPrice() != null;
  }

  private static boolean isSmall(Sale sale) {
    return isPriced(sale) && sale.getQuantity() != null && sale.getQuantity() <= 5;
  }

  private static Tuple2<Long, BigDecimal> byQuantity(Sale sale) {
    return new Tuple2<>(requireNonNull(sale.getQuantity()).longValue(), sale.getPrice());
  }

  private static Tuple2<Long, BigDecimal> byItem(Sale sale) {
    return new Tuple2<>(sale.getItem(), sale.getPrice());
  }

  private static Dataset<Row> november(Dataset<Row> dates) {
    return dates.where("d_moy = 11").select("d_date_sk");
  }

  private static Dataset<Row> brands(Dataset<Row> items) {
    return items
        .where("i_brand_id IS NOT NULL")
        .selectExpr("i_item_sk", "bigint(i_brand_id) AS brand");
  }

  private static <T> Dataset<Tuple2<Long, BigDecimal>> revenue(
      Dataset<T> rows, MapFunction<T, Tuple2<Long, BigDecimal>> keyed) {
    return rows.map(keyed, Encoders.tuple(Encoders.LONG(), Encoders.DECIMAL()))
        .groupByKey((MapFunction<Tuple2<Long, BigDecimal>, Long>) Tuple2::_1, Encoders.LONG())
        .mapValues(
            (MapFunction<Tuple2<Long, BigDecimal>, BigDecimal>) Tuple2::_2, Encoders.DECIMAL())
        .reduceGroups((ReduceFunction<BigDecimal>) BigDecimal::add);
  }
}
