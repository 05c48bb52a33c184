"""Runs logsieve on YARN for each day, once that day's logs are complete.

The workers need spark-submit, the hdfs command and an unpacked release. The
settings come from the environment of Airflow; docs/scheduling.md lists them.
"""

import json
import os
from datetime import datetime, timedelta, timezone

from airflow.exceptions import AirflowException, AirflowFailException
from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.sensors.bash import BashSensor
from airflow.sdk import DAG, Context, Param
from airflow.timetables.interval import CronDataIntervalTimetable

HOME: str = os.environ.get("LOGSIEVE_HOME", "/opt/logsieve")
CONFIG: str = os.environ.get("LOGSIEVE_CONFIG", f"{HOME}/conf/pipeline.conf")
PROFILE: str = os.environ.get("LOGSIEVE_PROFILE", "small")
FIRST_DAY: str = os.environ.get("LOGSIEVE_FIRST_DAY", "2026-01-01")
RETRIES: int = int(os.environ.get("LOGSIEVE_RETRIES", "2"))

# A run that is triggered with no logical date has no ds. It takes the last
# day that had ended.
DAY: str = "{{ ds | default(macros.ds_add(dag_run.run_after | ds, -1)) }}"

# Wrong settings and bad data would only fail in the same way again.
FINAL_STATUSES: tuple[int, ...] = (2, 3, 5)


class LogsieveOperator(BashOperator):  # type: ignore[misc]
    """Gives each output's counts, and fails at once where no retry helps."""

    def execute(self, context: Context) -> dict[str, object]:
        try:
            last_line: str = super().execute(context)
        except AirflowException as failure:
            process = self.subprocess_hook.sub_process
            if process and process.returncode in FINAL_STATUSES:
                raise AirflowFailException(
                    f"logsieve ended with status {process.returncode}."
                ) from failure
            raise
        # The result is published even if its summary did not come back.
        return dict(json.loads(last_line)) if last_line[:1] == "{" else {}


def strategy_param() -> Param:
    return Param(
        "config",
        enum=["config", "rdd", "dataframe", "dataset", "sql"],
        description="config leaves the choice to the settings file.",
    )


def run_task(config: str, load: str) -> LogsieveOperator:
    """Calls `run`. The flag in `load` is --date=DAY or --incremental."""
    # A retry is safe: a run publishes each output whole or not at all.
    return LogsieveOperator(
        task_id="run",
        bash_command='"$SUBMIT" --profile "$PROFILE" run --config "$CONFIG"'
        ' "$LOAD" --print-counts ${STRATEGY:+--strategy "$STRATEGY"}',
        env={
            "SUBMIT": f"{HOME}/deploy/submit",
            "PROFILE": PROFILE,
            "CONFIG": config,
            "LOAD": load,
            "STRATEGY": "{{ params.strategy | replace('config', '') }}",
        },
        append_env=True,
        multiple_outputs=True,
        retries=RETRIES,
        retry_delay=timedelta(minutes=10),
    )


with DAG(
    dag_id="logsieve_daily",
    # Otherwise importing this file would make it a DAG of logsieve_hourly.py.
    auto_register=False,
    # With this timetable ds is the day that has just ended. Under a bare cron
    # string, Airflow 3 would make it the day that has just begun.
    schedule=CronDataIntervalTimetable("0 0 * * *", timezone="UTC"),
    start_date=datetime.fromisoformat(FIRST_DAY).replace(tzinfo=timezone.utc),
    # After an outage or a pause, every day that was missed gets its run.
    catchup=True,
    # Each day has outputs of its own, so days may run side by side. A backfill
    # ignores this limit, and has its own.
    max_active_runs=3,
    params={"strategy": strategy_param()},
) as dag:
    # Values reach the shell as variables or quoted, never as its own text.
    wait_for_logs = BashSensor(
        task_id="wait_for_logs",
        bash_command='hdfs dfs -test -e "${LOGSIEVE_LOGS:-hdfs:///logs}"'
        f"/dt={DAY}/_SUCCESS",
        mode="reschedule",
        poke_interval=timedelta(minutes=5),
        timeout=timedelta(hours=24),
    )

    wait_for_logs >> run_task(CONFIG, f"--date={DAY}")
