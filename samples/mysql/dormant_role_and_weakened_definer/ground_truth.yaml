summary: >
  The application has its rights through the role clinician, which is granted but no longer active at login. Behind that,
  the procedure dispense runs as register_keeper, which has lost INSERT on drug_register.
causes:
  - code: role_not_active
    objects: [clinician]
    any_of: [default_roles]
    related: [app, activate_all_roles_on_login]
  - code: definer_lacks_privilege
    also: [missing_privilege]
    objects: [dispense]
    any_of: [register_keeper]
    related: [drug_register, medicines]
