package dev.logsieve.benchmarks.studies;

import java.io.Serializable;
import java.math.BigDecimal;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** The columns of store_sales that the queries use, as a bean. TPC-DS leaves some values null. */
public final class Sale implements Serializable {
  private static final long serialVersionUID = 1;

  private @Nullable Long date;
  private long item;
  private @Nullable Integer quantity;
  private @Nullable BigDecimal price;

  /** Gives the columns the bean's names. */
  static Dataset<Row> columns(Dataset<Row> sales) {
    return sales.selectExpr(
        "ss_sold_date_sk AS date",
        "ss_item_sk AS item",
        "ss_quantity AS quantity",
        "ss_ext_sales_price AS price");
  }

  public @Nullable Long getDate() {
    return date;
  }

  public void setDate(@Nullable Long date) {
    this.date = date;
  }

  public long getItem() {
    return item;
  }

  public void setItem(long item) {
    this.item = item;
  }

  public @Nullable Integer getQuantity() {
    return quantity;
  }

  public void setQuantity(@Nullable Integer quantity) {
    this.quantity = quantity;
  }

  public @Nullable BigDecimal getPrice() {
    return price;
  }

  public void setPrice(@Nullable BigDecimal price) {
    this.price = price;
  }
}
