package io.searchsync.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.schema.catalog.TableName;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicationFilterTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Do_DB=                                                    | PASSES
          Do_DB=blog,shop                                           | PASSES
          Do_DB=blog                                                | NOT_LISTED
          Ignore_DB=Shop                                            | LEFT_OUT
          Do_DB=shop Ignore_DB=shop                                 | PASSES
          Do_DB=shop Ignore_Table=shop.goods_tags                   | LEFT_OUT
          Do_Table=shop.goods                                       | NOT_LISTED
          Do_Table=shop.goods_tags Wild_Ignore_Table=%.%            | PASSES
          Wild_Do_Table=sh_p.goods\\_%                             | PASSES
          Wild_Do_Table=shop.goods\\%                              | NOT_LISTED
          Wild_Ignore_Table=mysql.%,%.%tags                         | LEFT_OUT
          Wild_Ignore_Table=mysql.% Ignore_Table=shop.goods         | PASSES
          Rewrite_DB=(a,b),(shop,copy)                              | LEFT_OUT
          Rewrite_DB=a->b,shop->copy                                | LEFT_OUT
          Rewrite_DB=(old_shop,shop)                                | PASSES
          """)
  void judgesATableAsTheServerWould(String filters, ReplicationFilter.Verdict verdict) {
    Map<String, String> columns =
        Stream.of(filters.split(" ", -1))
            .map(filter -> filter.split("=", 2))
            .collect(Collectors.toMap(pair -> "Replicate_" + pair[0], pair -> pair[1]));

    assertThat(
            ReplicationFilter.of(name -> columns.getOrDefault(name, ""))
                .on(new TableName("shop", "goods_tags")))
        .isEqualTo(verdict);
  }
}
