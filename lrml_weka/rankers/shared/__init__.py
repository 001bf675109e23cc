"""What several rankers need: checks, names, identities, encodings of features, trees and threads."""
