"""The crawled URLs that are on a list, in PySpark.

spark-submit --jars logsieve.jar intersect.py LOGS LIST OUTPUT
"""

import sys

from pyspark.sql import SparkSession
from pyspark.sql.functions import broadcast


def main(logs_path: str, list_path: str, output: str) -> None:
    spark = SparkSession.builder.getOrCreate()
    logs = spark.read.format("logsieve").schema("url STRING").load(logs_path)
    listed = spark.read.csv(list_path, "name STRING, url STRING", sep="\t")
    # These are all columns, so no row passes through Python.
    shared = logs.join(broadcast(listed.select("url")), "url", "left_semi")
    shared.distinct().write.text(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
