"""Appends the new records of a landing folder to its tables, every hour.

It needs logsieve_daily.py in the same folder; docs/scheduling.md has the rest.
"""

import os
from datetime import datetime, timezone

from airflow.sdk import DAG
from logsieve_daily import HOME, run_task, strategy_param

CONFIG: str = os.environ.get(
    "LOGSIEVE_HOURLY_CONFIG", f"{HOME}/conf/hourly.conf"
)

with DAG(
    dag_id="logsieve_hourly",
    schedule="0 * * * *",
    start_date=datetime(2026, 1, 1, tzinfo=timezone.utc),
    # One run loads all that is missing, however many hours were skipped.
    catchup=False,
    # Of two runs side by side, only one could commit.
    max_active_runs=1,
    params={"strategy": strategy_param()},
) as dag:
    run_task(CONFIG, "--incremental")
