UPDATE run SET finished = ?2, shaders = ?3, failed = ?4, cpu_seconds = ?5 WHERE id = ?1;
