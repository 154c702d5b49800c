-- Each missed night, with the uids of the runs that came before it in the same second.
SELECT series, started, config, cause,
    (SELECT json_group_array(uid) FROM run WHERE run.started = missed_night.started AND run.id <= missed_night.after)
FROM missed_night
ORDER BY rowid
