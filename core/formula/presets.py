"""Common curves. The label of each is the message `formula.preset_<id>`."""

PRESETS: dict[str, str] = {
    "exponential_offset": "a*EXP(b*x)+c",
    "decay": "a*EXP(-k*x)",
    "saturation": "a*(1-EXP(-b*x))",
    "michaelis_menten": "Vmax*x/(Km+x)",
    "logistic": "a/(1+EXP(-b*(x-c)))",
    "four_parameter_logistic": "d+(a-d)/(1+(x/c)^b)",
    # The factor before the power keeps c the dose of half the response, whatever the asymmetry s.
    "five_parameter_logistic": "d+(a-d)/(1+(2^(1/s)-1)*(x/c)^b)^s",
    "log_dose": "d+(a-d)/(1+10^(b*(x-c)))",
    "gaussian": "a*EXP(-0.5*((x-b)/c)^2)",
    "learning_curve": "a*x^LOG(rate,2)",
    "sine": "a*SIN(2*PI()*x/period+phase)+c",
}
