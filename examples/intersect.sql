-- The crawled URLs that are on a list. A query can give a file no options, so it cuts the lines itself.
-- The hint spares the logs a shuffle; leave it out for a list of gigabytes.
SELECT /*+ BROADCAST(list) */ DISTINCT url
FROM logs
LEFT SEMI JOIN (SELECT split_part(value, '\t', 2) AS url FROM IDENTIFIER('text.`' || :list || '`')) AS list
USING (url)
