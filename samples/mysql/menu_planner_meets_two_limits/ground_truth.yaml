summary: >
  max_heap_table_size is too small for the MEMORY table that shopping_list fills. Apart from that,
  sort_buffer_size can't hold one row of recipes with its JSON, so sorting them fails.
causes:
  - code: memory_table_full
    objects: [max_heap_table_size]
    any_of: [portions_needed]
    related: [shopping_list]
  - code: sort_buffer_too_small
    also: [wide_rows]
    objects: [sort_buffer_size]
    related: [recipes, recipes.method, recipes.title]
