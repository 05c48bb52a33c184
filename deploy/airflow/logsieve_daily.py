"""Runs logsieve on YARN for each day, once that day's logs are complete.

The workers need spark-submit, the hdfs command and an unpacked release. The
settings come from the environment of Airflow; docs/scheduling.md lists them.
"""

import os
from datetime import datetime, timedelta, timezone

from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.sensors.bash import BashSensor
from airflow.sdk import DAG, Param
from airflow.timetables.interval import CronDataIntervalTimetable

HOME: str = os.environ.get("LOGSIEVE_HOME", "/opt/logsieve")
CONFIG: str = os.environ.get("LOGSIEVE_CONFIG", f"{HOME}/conf/pipeline.conf")
PROFILE: str = os.environ.get("LOGSIEVE_PROFILE", "small")
RETRIES: int = int(os.environ.get("LOGSIEVE_RETRIES", "2"))

with DAG(
    dag_id="logsieve_daily",
    # With this timetable ds is the day that has just ended. Under a bare cron
    # string, Airflow 3 would make it the day that has just begun.
    schedule=CronDataIntervalTimetable("0 0 * * *", timezone="UTC"),
    start_date=datetime(2026, 1, 1, tzinfo=timezone.utc),
    catchup=False,
    # Each day has outputs of its own, so a backfill may run days side by side.
    max_active_runs=3,
    params={
        "strategy": Param(
            "config",
            enum=["config", "rdd", "dataframe", "dataset", "sql"],
            description="config leaves the choice to the settings file.",
        ),
    },
) as dag:
    # Values reach the shell as variables or quoted, never as its own text.
    wait_for_logs = BashSensor(
        task_id="wait_for_logs",
        bash_command='hdfs dfs -test -e "${LOGSIEVE_LOGS:-hdfs:///logs}"'
        "/dt={{ ds }}/_SUCCESS",
        mode="reschedule",
        poke_interval=timedelta(minutes=5),
        timeout=timedelta(hours=24),
    )

    # A retry is safe: a run replaces its own output, whole or not at all.
    run = BashOperator(
        task_id="run",
        bash_command='"$SUBMIT" --profile "$PROFILE" run --config "$CONFIG"'
        ' --date "$DAY" ${STRATEGY:+--strategy "$STRATEGY"}',
        env={
            "SUBMIT": f"{HOME}/deploy/submit",
            "PROFILE": PROFILE,
            "CONFIG": CONFIG,
            "DAY": "{{ ds }}",
            "STRATEGY": "{{ params.strategy | replace('config', '') }}",
        },
        append_env=True,
        do_xcom_push=False,
        retries=RETRIES,
        retry_delay=timedelta(minutes=10),
    )

    wait_for_logs >> run
