package dev.fleetcast.doubles;

import com.google.common.base.Splitter;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Message;
import com.google.zetasql.ClientChannelProvider;
import com.google.zetasql.LocalService;
import com.google.zetasql.SimpleCatalogProtos.SimpleCatalogProto;
import com.google.zetasql.SimpleTableProtos.SimpleColumnProto;
import com.google.zetasql.SimpleTableProtos.SimpleTableProto;
import com.google.zetasql.ZetaSQLOptions;
import com.google.zetasql.ZetaSQLOptionsProto.AnalyzerOptionsProto;
import com.google.zetasql.ZetaSQLOptionsProto.LanguageOptionsProto;
import com.google.zetasql.ZetaSqlLocalServiceGrpc;
import com.google.zetasql.io.grpc.CallOptions;
import com.google.zetasql.io.grpc.Channel;
import com.google.zetasql.io.grpc.MethodDescriptor;
import com.google.zetasql.io.grpc.Status;
import com.google.zetasql.io.grpc.StatusRuntimeException;
import com.google.zetasql.io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One analysis or evaluation by ZetaSQL, whose native service starts once a JVM, at first use. */
final class ZetaSql {
  private static final Channel CHANNEL = ClientChannelProvider.loadChannel();

  /** The features that BigQuery has. With all of ZetaSQL's, it would accept too much. */
  private static final String FEATURES =
      """
      ANALYTIC_FUNCTIONS GROUP_BY_ROLLUP GROUPING_SETS GROUPING_BUILTIN GROUP_BY_ALL GROUP_BY_STRUCT
      GROUP_BY_ARRAY QUALIFY NUMERIC_TYPE BIGNUMERIC_TYPE DECIMAL_ALIAS CIVIL_TIME INTERVAL_TYPE
      JSON_TYPE JSON_ARRAY_FUNCTIONS JSON_VALUE_EXTRACTION_FUNCTIONS JSON_KEYS_FUNCTION
      JSON_LAX_VALUE_EXTRACTION_FUNCTIONS JSON_CONSTRUCTOR_FUNCTIONS JSON_MUTATOR_FUNCTIONS
      NAMED_ARGUMENTS PARAMETERIZED_TYPES CREATE_TABLE_PARTITION_BY CREATE_TABLE_CLUSTER_BY
      CREATE_TABLE_NOT_NULL CREATE_TABLE_AS_SELECT_COLUMN_LIST WITH_ON_SUBQUERY WITH_RECURSIVE
      SELECT_STAR_EXCEPT_REPLACE ORDER_BY_IN_AGGREGATE LIMIT_IN_AGGREGATE HAVING_IN_AGGREGATE
      NULL_HANDLING_MODIFIER_IN_ANALYTIC NULL_HANDLING_MODIFIER_IN_AGGREGATE FOR_SYSTEM_TIME_AS_OF
      SAFE_FUNCTION_CALL WEEK_WITH_WEEKDAY NULLS_FIRST_LAST_IN_ORDER_BY ALLOW_DASHES_IN_TABLE_NAME
      CONCAT_MIXED_TYPES DATE_TIME_CONSTRUCTORS DATE_ARITHMETICS ADDITIONAL_STRING_FUNCTIONS
      EXTENDED_DATE_TIME_SIGNATURES ALLOW_REGEXP_EXTRACT_OPTIONALS PIVOT UNPIVOT IS_DISTINCT
      FORMAT_IN_CAST ANNOTATION_FRAMEWORK COLLATION_SUPPORT LIKE_ANY_SOME_ALL BARE_ARRAY_ACCESS
      TIME_BUCKET_FUNCTIONS INVERSE_TRIG_FUNCTIONS CBRT_FUNCTIONS ROUND_WITH_ROUNDING_MODE
      CORRESPONDING CORRESPONDING_FULL BY_NAME ALIASES_FOR_STRING_AND_DATE_FUNCTIONS
      """;

  private static final LanguageOptionsProto LANGUAGE =
      LanguageOptionsProto.newBuilder()
          .setProductMode(ZetaSQLOptions.ProductMode.PRODUCT_EXTERNAL)
          .addReservedKeywords("QUALIFY")
          .addAllSupportedStatementKinds(
              List.of(com.google.zetasql.ZetaSQLResolvedNodeKind.ResolvedNodeKind.values()))
          .addAllEnabledLanguageFeatures(
              Splitter.onPattern("\\s")
                  .omitEmptyStrings()
                  .splitToStream(FEATURES)
                  .map(name -> ZetaSQLOptions.LanguageFeature.valueOf("FEATURE_" + name))
                  .toList())
          .build();

  private final AnalyzerOptionsProto.Builder options =
      AnalyzerOptionsProto.newBuilder()
          .setLanguageOptions(LANGUAGE)
          .setDefaultTimezone("UTC")
          .setPruneUnusedColumns(true)
          .setErrorMessageMode(ZetaSQLOptions.ErrorMessageMode.ERROR_MESSAGE_ONE_LINE)
          .setPreserveColumnAliases(true);
  private final SimpleCatalogProto.Builder catalog =
      SimpleCatalogProto.newBuilder().setName("bigquery");
  private final LocalService.EvaluateQueryRequest.Builder evaluation =
      LocalService.EvaluateQueryRequest.newBuilder();
  private final LocalService.DescriptorPoolListProto.Builder pools =
      LocalService.DescriptorPoolListProto.newBuilder();

  ZetaSql() {
    catalog.getBuiltinFunctionOptionsBuilder().setLanguageOptions(LANGUAGE);
    pools.addDefinitionsBuilder().getBuiltinBuilder();
  }

  static String quote(String identifier) {
    return "`" + identifier.replace("\\", "\\\\").replace("`", "\\`") + "`";
  }

  static SqlNode parse(String sql) {
    var request = LocalService.ParseRequest.newBuilder().setOptions(LANGUAGE).setSqlStatement(sql);
    return SqlNode.of(
        call(
                ZetaSqlLocalServiceGrpc.getParseMethod(),
                request.build(),
                LocalService.ParseResponse.parser())
            .getParsedStatement());
  }

  /** The tables that a statement reads, as opposed to its WITH names and array paths. */
  static Set<String> tableNames(String sql) {
    var request =
        LocalService.ExtractTableNamesFromStatementRequest.newBuilder()
            .setOptions(LANGUAGE)
            .setSqlStatement(sql);
    return call(
            ZetaSqlLocalServiceGrpc.getExtractTableNamesFromStatementMethod(),
            request.build(),
            LocalService.ExtractTableNamesFromStatementResponse.parser())
        .getTableNameList()
        .stream()
        .map(name -> String.join(".", name.getTableNameSegmentList()))
        .collect(Collectors.toSet());
  }

  ZetaSql timeZone(String zone) {
    options.setDefaultTimezone(zone);
    return this;
  }

  ZetaSql table(String name, List<Column> columns) {
    SimpleTableProto.Builder table =
        catalog.addTableBuilder().setName(name).setSerializationId(catalog.getTableCount());
    columns.forEach(
        column ->
            table.addColumn(
                SimpleColumnProto.newBuilder()
                    .setName(column.name())
                    .setType(SqlValues.type(column))));
    return this;
  }

  void table(String name, List<Column> columns, LocalService.TableData data) {
    table(name, columns);
    evaluation.putTableContent(
        name, LocalService.TableContent.newBuilder().setTableData(data).build());
  }

  void parameter(Column column, @Nullable Object value) {
    options.addQueryParametersBuilder().setName(column.name()).setType(SqlValues.type(column));
    evaluation.addParamsBuilder().setName(column.name()).setValue(SqlValues.encode(column, value));
  }

  SqlNode analyse(String sql) {
    var request =
        LocalService.AnalyzeRequest.newBuilder()
            .setOptions(options)
            .setSimpleCatalog(catalog)
            .setDescriptorPoolList(pools)
            .setSqlStatement(sql);
    return SqlNode.of(
        call(
                ZetaSqlLocalServiceGrpc.getAnalyzeMethod(),
                request.build(),
                LocalService.AnalyzeResponse.parser())
            .getResolvedStatement());
  }

  Rows evaluate(String sql) {
    evaluation
        .setOptions(options)
        .setSimpleCatalog(catalog)
        .setDescriptorPoolList(pools)
        .setSql(sql);
    var response =
        call(
            ZetaSqlLocalServiceGrpc.getEvaluateQueryMethod(),
            evaluation.build(),
            LocalService.EvaluateQueryResponse.parser());
    List<Column> columns =
        response.getPrepared().getColumnsList().stream()
            .map(column -> SqlValues.column(column.getName(), column.getType()))
            .toList();
    return new Rows(
        columns,
        response.getContent().getTableData().getRowList().stream()
            .map(row -> SqlValues.decodeRow(columns, row.getCellList()))
            .toList());
  }

  private static <Q, R extends Message> R call(
      MethodDescriptor<Q, R> method, Q request, com.google.protobuf.Parser<R> parser) {
    try {
      return ClientCalls.blockingUnaryCall(
          CHANNEL,
          method.toBuilder(method.getRequestMarshaller(), new DeepMarshaller<>(parser)).build(),
          CallOptions.DEFAULT.withMaxInboundMessageSize(Integer.MAX_VALUE),
          request);
    } catch (StatusRuntimeException e) {
      Status.Code code = e.getStatus().getCode();
      String detail = String.valueOf(e.getStatus().getDescription());
      if (code == Status.Code.INVALID_ARGUMENT || code == Status.Code.OUT_OF_RANGE) {
        throw ServiceError.invalidQuery(detail);
      }
      throw ServiceError.unsupported(
          (code == Status.Code.RESOURCE_EXHAUSTED ? "a query this large: " : "this query: ")
              + detail);
    }
  }

  /** The trees of ordinary queries nest deeper than protobuf's default limit of 100. */
  private record DeepMarshaller<R extends Message>(com.google.protobuf.Parser<R> parser)
      implements MethodDescriptor.Marshaller<R> {
    @Override
    public InputStream stream(R message) {
      return message.toByteString().newInput();
    }

    @Override
    public R parse(InputStream stream) {
      CodedInputStream input = CodedInputStream.newInstance(stream);
      input.setRecursionLimit(2_000);
      try {
        return parser.parseFrom(input);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
