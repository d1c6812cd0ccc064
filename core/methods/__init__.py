"""The ways to answer a query. Each is one file with one `Method` record, named in `registry`."""
