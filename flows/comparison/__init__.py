"""The flows that compare methods: those of `dvc repro`, and the experiment grid."""
