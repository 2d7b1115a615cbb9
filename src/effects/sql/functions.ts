import { setOf } from '../tables.js';

/** Built-in functions of PostgreSQL, MySQL and SQLite that change nothing and read no files. */
export const PURE_FUNCTIONS = setOf(`
  any all some array row exists grouping cube rollup values if iif ifnull isnull nullif coalesce greatest least
  count sum total avg min max every bool_and bool_or bit_and bit_or bit_xor any_value mode median
  array_agg string_agg group_concat json_agg jsonb_agg json_object_agg jsonb_object_agg json_arrayagg json_objectagg
  json_group_array json_group_object std stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop
  covar_samp regr_slope regr_intercept regr_r2 regr_count percentile_cont percentile_disc
  row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value
  abs sign ceil ceiling floor round trunc truncate mod div power pow sqrt cbrt exp ln log log2 log10 pi degrees radians
  sin cos tan cot asin acos atan atan2 random rand width_bucket gcd lcm conv crc32
  length char_length character_length octet_length bit_length lower upper lcase ucase initcap trim ltrim rtrim btrim
  lpad rpad left right mid substr substring substring_index split_part concat concat_ws replace translate repeat reverse
  space position strpos instr locate starts_with ascii chr char unicode hex unhex to_hex format printf quote quote_ident
  quote_literal md5 sha1 sha2 sha256 encode decode to_base64 from_base64 field find_in_set elt strcmp soundex like glob
  regexp_replace regexp_match regexp_matches regexp_like regexp_substr regexp_instr regexp_count regexp_split_to_array
  regexp_split_to_table to_tsvector to_tsquery plainto_tsquery websearch_to_tsquery ts_rank ts_headline
  now current_date current_time current_timestamp localtime localtimestamp clock_timestamp statement_timestamp curdate
  curtime sysdate utc_date utc_timestamp date time datetime timestamp julianday unixepoch strftime age extract date_part
  date_trunc date_bin date_add date_sub adddate subdate datediff timediff timestampadd timestampdiff date_format
  time_format str_to_date from_unixtime unix_timestamp convert_tz timezone to_char to_date to_number to_timestamp
  make_date make_time make_timestamp make_interval makedate justify_interval year quarter month monthname week weekday
  weekofyear yearweek day dayname dayofweek dayofmonth dayofyear last_day hour minute second to_days sec_to_time time_to_sec
  json jsonb json_array json_object json_extract json_unquote json_value json_type json_valid json_length json_keys
  json_contains json_each json_tree json_each_text json_array_length json_array_elements json_array_elements_text
  json_build_object json_build_array json_extract_path json_extract_path_text json_object_keys json_typeof
  jsonb_each jsonb_each_text jsonb_array_length jsonb_array_elements jsonb_array_elements_text jsonb_build_object
  jsonb_build_array jsonb_extract_path jsonb_extract_path_text jsonb_object_keys jsonb_typeof jsonb_pretty jsonb_set
  jsonb_path_query jsonb_path_exists jsonb_strip_nulls to_json to_jsonb row_to_json array_to_json
  unnest generate_series cardinality array_length array_position array_append array_cat array_remove array_to_string
  string_to_array daterange tsrange tstzrange int4range numrange uuid gen_random_uuid typeof pg_typeof
  version sqlite_version database schema user current_user session_user current_schema current_database current_catalog
  pg_size_pretty pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_database_size format_type
  obj_description col_description pg_get_indexdef pg_get_constraintdef pg_get_viewdef pg_get_expr
  pragma_table_info pragma_table_xinfo pragma_index_list pragma_index_info pragma_foreign_key_list
`);

/** SQLite's pragmas that only describe the schema. */
export const DESCRIBING_PRAGMAS = setOf(`
  table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list database_list
`);

/** SQLite runs a pragma for the table `pragma_<name>`. These only report. */
export const REPORTING_PRAGMAS = setOf(`
  ${[...DESCRIBING_PRAGMAS].join(' ')} function_list module_list pragma_list collation_list compile_options
  page_count page_size freelist_count user_version schema_version encoding foreign_keys foreign_key_check
  integrity_check quick_check
`);

/** The columns of the pure functions that return rows. PostgreSQL has no function by these names that acts. */
export const RESULT_COLUMNS = setOf(`
  key value type atom id parent fullkey path ordinality cid name notnull dflt_value pk hidden seq seqno unique origin
  partial table from to on_update on_delete match
`);
