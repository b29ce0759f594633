"""What a person looks at after a run: the overlay, the plots and the HTML page."""
