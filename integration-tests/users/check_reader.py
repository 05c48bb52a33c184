"""Holds the manual's Python and SQL against Python's own JSON parser."""

import json
from collections import Counter
from pathlib import Path

from pyspark.sql import SparkSession


def parse(day):
    records, broken = [], []
    for part in Path(f"data/days/dt={day}/logs").iterdir():
        for line in part.read_text().splitlines():
            try:
                records.append(json.loads(line))
            except ValueError:
                broken.append(line)
    return records, broken


def assert_fails(query, *words):
    """The words must be on top of the exception, above the JVM's stack."""
    try:
        query()
    except Exception as failure:
        top = str(failure).split("\n\tat ")[0]
        assert all(word in top for word in words), top
    else:
        raise AssertionError(f"no failure with {words}")


spark = SparkSession.builder.getOrCreate()
clean, _ = parse("2026-12-30")
rest, broken = parse("2026-12-31")

manual = {"spark": spark}
exec(Path("manual.py").read_text(), manual)
statuses = Counter(record["status"] for record in clean)
assert dict(manual["by_status"].collect()) == statuses
assert manual["good"].count() == len(clean) + len(rest)
assert broken
assert sorted(row.raw for row in manual["bad"].collect()) == sorted(broken)

view, query, _ = Path("manual.sql").read_text().split(";")
spark.sql(view)
errors = Counter(record["host"] for record in clean if record["status"] >= 500)
assert dict(spark.sql(query).collect()) == errors


def read(schema=None, **options):
    rows = spark.read.load("data/days", "logsieve", schema, **options)
    return rows.collect()


assert_fails(read, "needs a schema", "status BIGINT")
assert_fails(lambda: read("status INT", mode="PERMISSIVE"), "Use rejects")
assert_fails(lambda: read("Status INT"), "status appears")
assert_fails(lambda: read("status INT"), ".jsonl:", "rejects to keep")
print(f"PySpark {spark.version} runs the manual.")
