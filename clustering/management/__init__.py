"""The commands of the clustering app, and the options and checks that they share."""
