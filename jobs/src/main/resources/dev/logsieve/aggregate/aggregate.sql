-- The sql strategy of aggregate: two queries, and a piece for each kind of total. The view's columns
-- are c0, c1 and so on, and values are parameters, so no text of the user's becomes SQL.

-- name: by-group
SELECT {groups}, {totals}
FROM records
WHERE {filters}
GROUP BY {groups}

-- name: over-everything
SELECT {totals}
FROM records
WHERE {filters}

-- name: rows
count(*)

-- name: count
count({column})

-- name: count-if
count_if({test})

-- name: count-distinct
count(DISTINCT {column})

-- name: whole-sum
-- A plain sum could overflow on the way to a value that fits. So the high 20, middle 22 and low 22
-- bits are summed apart, and joined as a DECIMAL at the end.
CAST(sum(shiftright(bigint({column}), 44)) * 17592186044416BD
   + sum(shiftright(bigint({column}), 22) & 4194303) * 4194304BD
   + sum(bigint({column}) & 4194303) AS STRING)

-- name: decimal-sum
CAST(sum({column}) AS STRING)

-- name: wide-sum
wide_sum(CAST({column} AS STRING))

-- name: floating-sum
sum({column})

-- name: min
min({column})

-- name: max
max({column})

-- name: percentile
percentile({column}, {fraction})

-- name: merged-count
-- This and the next piece merge the partial totals of a scan that pre-aggregates.
coalesce(sum({column}), 0)

-- name: merged-percentile
-- Each percentile has a function of its own, which knows the fraction.
percentile_of_{column}({column})
