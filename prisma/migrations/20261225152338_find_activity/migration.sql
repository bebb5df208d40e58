-- DropIndex
DROP INDEX "Activity_cardId_idx";

-- CreateIndex
CREATE INDEX "Activity_at_id_idx" ON "Activity"("at", "id");

-- CreateIndex
CREATE INDEX "Activity_cardId_at_id_idx" ON "Activity"("cardId", "at", "id");

-- CreateIndex
CREATE INDEX "Activity_type_at_id_idx" ON "Activity"("type", "at", "id");

-- CreateIndex
CREATE INDEX "Activity_event_at_id_idx" ON "Activity"("event", "at", "id");

-- Searching works without this, more slowly. So it is left out where pg_trgm is not installed, or not ours to create.
DO $$
BEGIN
  IF EXISTS (SELECT FROM pg_available_extensions WHERE name = 'pg_trgm') THEN
    CREATE EXTENSION IF NOT EXISTS pg_trgm;
    CREATE INDEX "Activity_words_idx" ON "Activity"
      USING gin ("text" gin_trgm_ops, "by" gin_trgm_ops, "sessionName" gin_trgm_ops) WITH (gin_pending_list_limit = 256);
  END IF;
EXCEPTION WHEN insufficient_privilege OR undefined_object OR undefined_file OR feature_not_supported THEN
  RAISE NOTICE 'The words of Activity are not indexed: %', SQLERRM;
END $$;
