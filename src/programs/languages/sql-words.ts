// The words of SQL that are known to change nothing.

const set = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** What may stand before `(`: keywords, types, and functions without side effects. */
export const PLAIN_CALLS = set(`
  select from where and or not in exists as on using join lateral over filter values by having when then else case union
  all any some intersect except distinct between like ilike is limit offset group within partition rollup cube sets array row
  explain materialized exclude index key match against cast try_cast convert extract interval varchar char numeric decimal
  count sum avg min max total median mode stddev stddev_pop stddev_samp variance var_pop var_samp corr bool_and bool_or
  group_concat string_agg array_agg list any_value arg_max arg_min approx_count_distinct quantile_cont percentile_cont
  percentile_disc row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value first last
  coalesce nullif ifnull isnull iif if greatest least abs round ceil ceiling floor trunc mod power pow sqrt exp ln log log10
  sign random rand length len char_length octet_length lower upper initcap trim ltrim rtrim btrim substr substring
  substring_index left right lpad rpad replace reverse repeat concat concat_ws instr position strpos locate split_part format
  printf quote quote_ident quote_literal hex unhex encode decode md5 ascii chr unicode typeof pg_typeof glob starts_with
  contains regexp_replace regexp_match regexp_matches regexp_extract regexp_like string_to_array array_to_string array_length
  cardinality unnest generate_series range columns now date time datetime timestamp julianday unixepoch strftime strptime
  date_trunc date_part date_format date_add date_sub datediff date_diff timestampdiff age to_char to_date to_timestamp
  to_number from_unixtime unix_timestamp curdate curtime year month day hour minute second week json json_extract json_each
  json_tree json_type json_valid json_array json_object json_array_length json_group_array json_group_object json_unquote
  json_length json_keys json_contains json_agg jsonb_agg json_build_object jsonb_build_object jsonb_pretty jsonb_typeof
  jsonb_each jsonb_each_text jsonb_object_keys jsonb_array_elements jsonb_array_elements_text jsonb_array_length
  json_array_elements row_to_json to_json to_jsonb to_tsvector to_tsquery version sqlite_version database schema user
  current_user current_database current_schema current_setting inet_server_addr inet_server_port format_type to_regclass
  obj_description col_description has_table_privilege has_schema_privilege has_database_privilege pg_size_pretty
  pg_database_size pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_column_size pg_backend_pid
  pg_blocking_pids pg_is_in_recovery pg_postmaster_start_time pg_current_wal_lsn pg_wal_lsn_diff pg_last_wal_replay_lsn
  pg_last_xact_replay_timestamp pg_get_indexdef pg_get_viewdef pg_get_constraintdef pg_get_functiondef pg_get_triggerdef
  pg_get_expr pg_get_userbyid pragma_table_info pragma_table_xinfo pragma_index_list pragma_index_info
  bit_and bit_or every count_if cbrt pi sin cos tan degrees radians log2 width_bucket translate overlay bit_length sha1 sha2 sha256
  regexp_split_to_array regexp_split_to_table regexp_substr find_in_set field make_date make_interval justify_interval timezone
  clock_timestamp current_date current_timestamp utc_timestamp str_to_date convert_tz dayofweek dayname monthname weekday quarter
  last_day epoch array_position array_remove array_cat array_to_json json_object_agg jsonb_object_agg json_build_array
  jsonb_build_array json_extract_path_text jsonb_extract_path_text jsonb_path_query json_arrayagg json_objectagg json_each_text
  json_typeof json_object_keys json_value plainto_tsquery ts_rank gen_random_uuid uuid connection_id last_insert_rowid changes
  pg_table_is_visible pg_tablespace_size pg_relation_filepath pg_last_wal_receive_lsn pg_get_serial_sequence pg_has_role
  pg_get_function_arguments pg_get_function_result current_schemas inet_client_addr
  pragma_foreign_key_list duckdb_tables duckdb_columns duckdb_views duckdb_extensions duckdb_functions`);

/** These only read, with an argument too. */
export const READING_PRAGMAS = set(`
  table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list foreign_key_check integrity_check
  quick_check database_list collation_list function_list module_list pragma_list compile_options page_count freelist_count
  data_version show_tables database_size storage_info version`);

/** These read alone, and change the setting when given a value. */
export const SETTING_PRAGMAS = set(`
  journal_mode user_version schema_version application_id page_size cache_size encoding foreign_keys synchronous auto_vacuum
  busy_timeout locking_mode temp_store mmap_size max_page_count wal_autocheckpoint`);
