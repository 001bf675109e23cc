"""Results for people: terminal tables, HTML, figures and LaTeX."""
