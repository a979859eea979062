summary: >
  anglers_email_key was dropped and built again concurrently. Some people registered twice in between, so the build
  failed and left an invalid index, which neither serves the sign-in nor refuses more duplicates.
causes:
  - code: invalid_index
    objects: [anglers_email_key]
    any_of: [anglers.email]
    related: [anglers, email, permits, catch_returns]
chain: [inconsistent_data, missing_index]
