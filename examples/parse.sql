-- Parses JSON from text in SQL. The view lines has one column, value, as spark.read.text gives it.
-- The schema is declared, so there is no inference pass. A bad line is kept whole in bad_line, with
-- null in the fields that could not be read. Spark gives this the same plan as the DataFrame.
SELECT request.*
FROM (
  SELECT from_json(
    value,
    'time TIMESTAMP, url STRING, status INT, bytes BIGINT, bad_line STRING',
    map('columnNameOfCorruptRecord', 'bad_line')) AS request
  FROM lines)
