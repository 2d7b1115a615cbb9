import { setOf } from '../tables.js';

/**
 * The parts of the parser's trees that are known: kinds of node in capitals, their fields in lower case.
 * None of these acts by itself, apart from those that `classify` looks into.
 */
export const QUERY_PARTS = setOf(`
  Query Select Standard SetOperation Union Except Intersect All Distinct On None Values body with recursive cte_tables
  query materialized Materialized NotMaterialized flavor distinct op left right set_quantifier rows explicit_row content
  projection UnnamedExpr ExprWithAlias Wildcard QualifiedWildcard ObjectName Expr expr alias explicit name columns value
  select_modifiers high_priority straight_join sql_small_result sql_big_result sql_buffer_result
  sql_no_cache sql_calc_found_rows

  from relation Table Derived subquery lateral NestedJoin table_with_joins UNNEST array_exprs with_ordinality partitions
  inheritance Only index_directives MySql hint_type Use Force Ignore index_type Index Key index_names for_clause  OrderBy GroupBy
  IndexedBy NotIndexed sample AfterTableAlias modifier TableSample Bernoulli System quantity parenthesized seed Repeatable
  JsonTable json_expr json_path ForOrdinality path exists on_empty on_error Default Error
  joins join_operator Join Inner Left LeftOuter Right RightOuter FullOuter CrossJoin StraightJoin Using Natural

  selection group_by Expressions Rollup Cube GroupingSets having named_window NamedWindow WindowSpec window_name
  window_before_qualify partition_by window_frame units Rows Range Groups start_bound end_bound CurrentRow Preceding
  Following order_by kind options sort asc Asc Desc nulls_first limit_clause LimitOffset OffsetCommaLimit limit Limit
  offset Row fetch with_ties

  Identifier CompoundIdentifier CompoundFieldAccess root access_chain Dot Subscript index Slice lower_bound upper_bound
  Value Boolean Null Prefixed prefix TypedString uses_odbc_syntax
  Nested Tuple Array elem named Subquery Exists negated Case operand conditions condition result else_result
  Cast DoubleColon Convert charset Collate collation AtTimeZone timestamp time_zone
  IsNull IsNotNull IsTrue IsNotTrue IsFalse IsNotFalse IsUnknown IsNotUnknown IsDistinctFrom IsNotDistinctFrom
  IsNormalized IsJson In target Is IsNot Between low high Like ILike SimilarTo RLike regexp pattern escape_char
  any AnyOp AllOp compare_op is_some MemberOf array MatchAgainst match_value opt_search_modifier InBooleanMode
  InNaturalLanguageMode InNaturalLanguageModeWithQueryExpansion WithQueryExpansion
  Interval leading_field leading_precision fractional_seconds_precision Extract field syntax From Comma Week Custom
  DateTimeField NoDateTime
  Ceil Floor Position in Substring substring_from substring_for special shorthand Overlay overlay_what overlay_from
  overlay_for Trim trim_where trim_what trim_characters Both Leading Trailing

  UnaryOp BinaryOp Not And Or Xor Eq NotEq Gt GtEq Lt LtEq Spaceship Plus Minus Multiply Divide Modulo MyIntegerDivide
  StringConcat BitwiseAnd BitwiseOr BitwiseXor BitwiseNot BangNot PGBitwiseNot PGBitwiseXor PGBitwiseShiftLeft
  PGBitwiseShiftRight PGExp PGAbs PGSquareRoot PGCubeRoot PGOverlap PGStartsWith PGRegexMatch PGRegexIMatch
  PGRegexNotMatch PGRegexNotIMatch PGLikeMatch PGILikeMatch PGNotLikeMatch PGNotILikeMatch Glob Match Regexp Overlaps
  Arrow LongArrow HashArrow HashLongArrow HashMinus AtArrow ArrowAt AtAt AtQuestion Question QuestionAnd QuestionPipe
  DoubleAt LtDashGt AndLt AndGt

  Function parameters args List Unnamed Named ExprNamed arg operator RightArrow Colon duplicate_treatment clauses
  Separator filter over within_group null_treatment IgnoreNulls RespectNulls IgnoreOrRespectNulls JsonNullClause
  NullOnNull AbsentOnNull

  ExplainTable Explain Describe describe_alias table_name ShowTables ShowViews ShowColumns ShowDatabases ShowSchemas ShowCreate ShowVariable ShowVariables ShowStatus
  ShowCollation ShowCharset ShowProcessList show_options show_in parent_name filter_position Suffix Where
  NoKeyword extended full global session variable is_shorthand obj_type obj_name View Trigger Procedure Event
`);

/** Also known in a statement that changes rows or locks them. */
export const WRITE_PARTS = setOf(`
  Insert Update Delete Merge into table TableName table_alias source value_keyword assignments ColumnName
  returning or Replace Rollback Abort Fail ignore replace_into priority LowPriority HighPriority Delayed insert_alias
  row_alias col_aliases on OnConflict conflict_target Columns OnConstraint action DoNothing DoUpdate DuplicateKeyUpdate
  AfterSet tables using WithFromKeyword clause_kind Matched NotMatched NotMatchedByTarget NotMatchedBySource predicate
  Set insert_predicate locks lock_type Share of nonblock Nowait SkipLocked
`);

/** Also known in a statement that changes the schema. Code that a server stores to run later is not. */
export const SCHEMA_PARTS = setOf(`
  CreateTable CreateView CreateIndex CreateSchema CreateDatabase CreateSequence CreateType AlterTable AlterView
  AlterIndex AlterType RenameTable Drop DropFunction DropTrigger Truncate Comment
  MaterializedView Schema Database Sequence Type Column object_type object_name names table_names db_name schema_name
  Simple func_desc trigger_name targets old_name new_name comment if_exists if_not_exists or_replace temporary unlogged
  cascade restrict drop_behavior Cascade Restrict identity Restart Continue only concurrently strict without_rowid
  sqlite_table_options Strict WithoutRowid like Plain hive_distribution NONE table_options KeyValue key With WithEq WithoutEq
  NamedParenthesizedList default_charset default_collation on_commit DeleteRows PreserveRows

  option NotNull Unique PrimaryKey ForeignKey Check constraints constraint foreign_table referred_columns on_delete
  on_update NoAction SetNull SetDefault characteristics deferrable initially Deferred Immediate Generated generated_as
  generated_keyword Always ByDefault ExpStored generation_expr generation_expr_mode Stored Virtual sequence_options
  IncrementBy MinValue MaxValue StartWith Cache Cycle CharacterSet Collation OnUpdate DialectSpecific Word
  unique column include nulls_distinct NotDistinct index_name index_type_display display_as_key index_options BTree Hash
  GIN GiST BRIN
  operator_class FulltextOrSpatial fulltext opt_index_name representation Enum labels Composite attributes

  operations operation AddColumn column_keyword column_def column_position First After DropColumn has_column_keyword
  column_names column_name RenameColumn old_column_name new_column_name AlterColumn SetNotNull DropNotNull DropDefault
  SetDataType had_set ModifyColumn col_name ChangeColumn AddConstraint not_valid DropConstraint ValidateConstraint
  RenameConstraint DropPrimaryKey DropForeignKey DropIndex RenameIndex Rename To As AddValue position Before
  AutoIncrement equals
`);

/**
 * Types that the servers have and the parser may not, and MySQL's prefixes of strings, which look like types.
 * A cast to any other may run a function of the database's.
 */
export const BUILT_IN_TYPES = setOf(`
  name oid xid bpchar money inet cidr macaddr macaddr8 xml jsonpath pg_lsn year nchar regtype regproc regprocedure
  regnamespace regrole regconfig int4range int8range numrange daterange tsrange tstzrange point line lseg box path
  polygon circle char text int2 int4 int8 float4 float8 bool numeric varchar date timestamp timestamptz regclass
  tsvector tsquery _binary _utf8 _utf8mb4
`);
