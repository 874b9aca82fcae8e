package io.searchsync.search;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteFaultTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      400 | document_parsing_exception | failed to parse field [size] |
      500 | fail_processor_exception | no price |
      500 | class_cast_exception | Integer cannot be cast to String |
      400 | illegal_argument_exception | pipeline with id [tidy] does not exist | PUT /_ingest/pipeline/tidy
      500 | illegal_state_exception | Pipeline processor configured for non-existent pipeline [in] | PUT /_ingest/pipeline/in
      400 | illegal_argument_exception | data_stream [logs-a_b-WRITE] must be lowercase | was deleted
      400 | invalid_index_name_exception | must be lowercase | was deleted
      400 | index_closed_exception | closed | closed
      500 | node_closed_exception | node closed | at document 7
      429 | es_rejected_execution_exception | queue is full | HTTP 429
      """)
  void faultIsTheDocumentsOrAnOutage(int status, String type, String reason, String outage) {
    var fault = new WriteFault(status, type, reason);

    assertThat(fault.isOfTheDocument()).isEqualTo(outage == null);
    if (outage != null) {
      assertThat(fault.asOutage("7")).hasMessageContaining(outage);
    }
  }
}
