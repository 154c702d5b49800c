UPDATE listing SET name = ?5, stage = ?6 WHERE run = ?1 AND app = ?2 AND name = ?3 AND stage = ?4;
