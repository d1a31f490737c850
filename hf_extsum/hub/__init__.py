"""What a saved or published model folder holds."""
