// The least that starting a program costs: scaling.py holds a tiny render against this.
int main() { return 0; }
