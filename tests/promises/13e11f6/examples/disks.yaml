disks: {data: 192MiB}
fault:
  - fill: {file: data/exports/orders.csv, line: "1041,paid,19.90"}
