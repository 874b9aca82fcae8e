-- Someone waits for the index, so counters stamped up to this tick do not sit out their delay.
ALTER TABLE search_index ADD hurried_tick BIGINT NOT NULL DEFAULT 0;

-- What stands for the index in its topics' names, where Kafka refuses its own name.
ALTER TABLE search_index ADD topic_name VARCHAR(200) NULL;
