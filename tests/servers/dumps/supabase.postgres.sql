CREATE DATABASE club;
\connect club
SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE IF NOT EXISTS "public"."badges" ("holder" "uuid" DEFAULT "auth"."uid"());
INSERT INTO "public"."badges" VALUES ('00000000-0000-0000-0000-000000000007'), (NULL);
ALTER TABLE ONLY "public"."badges"
    ADD CONSTRAINT "badges_holder_fkey" FOREIGN KEY ("holder") REFERENCES "auth"."users"("id") ON DELETE CASCADE;
CREATE POLICY "Own badges" ON "public"."badges" TO "authenticated" USING (("auth"."jwt"() ->> 'sub'::"text") = "holder"::"text");
