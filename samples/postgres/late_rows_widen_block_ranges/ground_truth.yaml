summary: >
  The recovered buoy's January rows went into free space all over observations. Nearly every block range of the BRIN index
  observations_taken now reaches back to January, so a search for one day reads all the pages written since.
causes:
  - code: wrong_index_definition
    also: [index_bloat, missing_index]
    objects: [observations_taken]
    any_of: [observations.taken_at]
    related: [observations, taken_at]
chain: [io_saturation]
