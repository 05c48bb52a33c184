/**
 * What a run will do, from its settings to a {@link dev.logsieve.pipeline.plan.RunPlan}. Planning
 * changes nothing.
 */
package dev.logsieve.pipeline.plan;
