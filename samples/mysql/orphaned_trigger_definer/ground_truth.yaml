summary: The trigger that audits new payments runs as the account migrations, which the security review dropped.
causes:
  - code: missing_definer
    also: [broken_dependency, definer_lacks_privilege]
    objects: [payments_audit_insert]
    any_of: [migrations]
    related: [payments, payment_audit]
