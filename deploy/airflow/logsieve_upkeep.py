"""Maintains a table every day, and checks every hour that it is healthy.

It needs logsieve_daily.py in the same folder; docs/scheduling.md has the rest.
"""

import os
from datetime import datetime, timedelta, timezone

from airflow.sdk import DAG
from logsieve_daily import HOME, PROFILE, RETRIES, LogsieveOperator

CONFIG: str = os.environ.get(
    "LOGSIEVE_HOURLY_CONFIG", f"{HOME}/conf/hourly.conf"
)
TABLE: str = os.environ.get("LOGSIEVE_TABLE", "lake.web.visits")
MAX_AGE: str = os.environ.get("LOGSIEVE_MAX_AGE", "3h")


def table_dag(command: str, schedule: str, flag: str = "") -> DAG:
    """Runs one command on the table. Only the latest run matters."""
    with DAG(
        dag_id=f"logsieve_{command}",
        schedule=schedule,
        start_date=datetime(2026, 1, 1, tzinfo=timezone.utc),
        catchup=False,
        max_active_runs=1,
    ) as dag:
        LogsieveOperator(
            task_id=command,
            bash_command='"$SUBMIT" --profile "$PROFILE" "$COMMAND" "$TABLE"'
            ' --config "$CONFIG" ${FLAG:+"$FLAG"}',
            env={
                "SUBMIT": f"{HOME}/deploy/submit",
                "PROFILE": PROFILE,
                "COMMAND": command,
                "TABLE": TABLE,
                "CONFIG": CONFIG,
                "FLAG": flag,
            },
            append_env=True,
            retries=RETRIES,
            retry_delay=timedelta(minutes=10),
        )
    return dag


maintain: DAG = table_dag("maintain", "20 3 * * *")
# A failure of this DAG is the alert.
status: DAG = table_dag("status", "40 * * * *", f"--max-age={MAX_AGE}")
